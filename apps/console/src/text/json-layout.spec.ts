import fc from 'fast-check';
import { layOutJson } from './json-layout';

const laidOut = (json: string) =>
  layOutJson(json)
    .map(({ text }) => text)
    .join('');

it.each([
  {
    name: 'keeps every digit',
    json: '[9007199254740993,1.10,1E400,-0]',
    want: '[\n  9007199254740993,\n  1.10,\n  1E400,\n  -0\n]',
  },
  {
    name: 'keeps the order of keys, and repeated ones',
    json: '{"b":1,"2":3,"b":4}',
    want: '{\n  "b": 1,\n  "2": 3,\n  "b": 4\n}',
  },
  {
    name: 'leaves strings alone',
    json: String.raw`["a \" ,{\u001B\/"]`,
    want: `[\n  ${String.raw`"a \" ,{\u001B\/"`}\n]`,
  },
  { name: 'takes a document that is cut short', json: '{"a":["b c\\', want: '{\n  "a": [\n    "b c\\' },
])('$name', ({ json, want }) => {
  expect(laidOut(json)).toBe(want);
});

it('indents any value as JSON.stringify does', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 6 }), (value) => {
    expect(laidOut(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, { seed: 1 });
});

it('stops indenting deep nesting, which would otherwise grow with its square', () => {
  expect(laidOut('['.repeat(10_000)).length).toBeLessThan(500_000);
});

it('tells keys, values and masks apart', () => {
  const kinds = layOutJson('{"a":"[masked]","b":"c","d":null}').map(({ kind }) => kind);
  expect(kinds.filter((kind) => kind !== 'plain')).toEqual(['key', 'masked', 'key', 'string', 'key', 'literal']);
});
