import fc from 'fast-check';
import { addToBucket, BUCKET_BOUNDS_MS, bucketOf, estimatePercentileMs, exactPercentileMs } from './histogram';

it.each([
  { valueMs: 0, bucket: 0 },
  { valueMs: 2, bucket: 0 },
  { valueMs: 3, bucket: 1 },
  { valueMs: 86_400_000, bucket: BUCKET_BOUNDS_MS.length - 1 },
  { valueMs: 86_400_001, bucket: BUCKET_BOUNDS_MS.length },
])('puts $valueMs ms in bucket $bucket', ({ valueMs, bucket }) => expect(bucketOf(valueMs)).toBe(bucket));

it('has no percentile without samples', () => {
  expect([estimatePercentileMs([], 95), estimatePercentileMs([0, 0], 95), exactPercentileMs([], 95)]).toEqual([
    null,
    null,
    null,
  ]);
});

it('takes the nearest rank', () => {
  const valuesMs = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([50, 95, 100].map((percent) => exactPercentileMs(valuesMs, percent))).toEqual([50, 95, 100]);
});

it('estimates within the bucket of the true percentile', () => {
  const samples = fc.array(fc.oneof(fc.nat(300), fc.nat(86_400_000)), { minLength: 1 });
  fc.assert(
    fc.property(samples, fc.integer({ min: 1, max: 100 }), (valuesMs, percent) => {
      const histogram = [];
      for (const valueMs of valuesMs) addToBucket(histogram, bucketOf(valueMs), 1);
      expect(bucketOf(estimatePercentileMs(histogram, percent))).toBe(bucketOf(exactPercentileMs(valuesMs, percent)));
    }),
    { seed: 1 },
  );
});

it('gives the last bound for what exceeds them all', () => {
  const histogram = [];
  addToBucket(histogram, bucketOf(2 ** 31), 3);
  expect(estimatePercentileMs(histogram, 50)).toBe(86_400_000);
});
