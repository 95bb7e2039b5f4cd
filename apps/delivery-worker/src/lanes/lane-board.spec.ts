import { Lane } from './lane';
import { LaneBoard } from './lane-board';
import { Slots } from './slots';

const MIB = 1024 * 1024;

function boardWanting(...ids) {
  const board = new LaneBoard();
  for (const id of ids) {
    board.setSlow(board.get(id), id.startsWith('slow'));
    board.want(board.get(id));
  }
  return board;
}

const plan = (board, free) =>
  board.planTurn({ fast: 0, slow: 0, reserved: 0, ...free }).map((lane) => `${lane.endpointId}:${lane.quota}`);

describe('a turn', () => {
  it('names no more lanes than there is room for, longest waiting first', () => {
    const board = boardWanting('a', 'b', 'c');
    expect(plan(board, { fast: 2 })).toEqual(['a:1', 'b:1']);
    board.want(board.get('a'));
    expect(plan(board, { fast: 9 })).toEqual(['c:4', 'a:4']);
    expect(plan(board, { fast: 9 })).toEqual([]);
  });

  it('gives slow lanes only the slow pool', () => {
    const board = boardWanting('slow-1', 'a');
    expect(plan(board, { fast: 10 })).toEqual(['a:10']);
    expect(plan(board, { fast: 10, slow: 3 })).toEqual(['slow-1:3']);
  });

  it('keeps the reserve for slow lanes that have nothing in flight', () => {
    const board = boardWanting('slow-busy', 'slow-idle');
    board.get('slow-busy').inFlight = 1;
    expect(plan(board, { reserved: 10 })).toEqual(['slow-idle:1']);
  });

  it('names a lane whose lease has ended even with no room, and again after a failure', () => {
    const board = new LaneBoard();
    board.leaseEnded(board.get('a'));
    board.restore(board.planTurn({ fast: 0, slow: 0, reserved: 0 }));
    expect(plan(board, {})).toEqual(['a:0']);
    expect(plan(board, { fast: 1 })).toEqual(['a:1']);
  });

  it('leaves a lane that was short of bytes alone until a request ends', () => {
    const board = new LaneBoard();
    board.wantOnceBytesAreFree(board.get('large'));
    expect(plan(board, { fast: 2 })).toEqual([]);
    board.leaseEnded(board.get('a'));
    expect(plan(board, { fast: 2 })).toEqual(['a:1', 'large:1']);
  });
});

it('forgets only the lanes that stayed idle for a whole period', () => {
  const board = boardWanting('waiting');
  board.get('idle');
  board.get('sending').inFlight = 1;
  expect([board.forgetIdle(), board.forgetIdle()]).toEqual([[], ['idle']]);
});

it('never raises a mark past a message that it heard of during the turn', () => {
  const lane = new Lane('a');
  const report = { revision: 1, leaseMark: 7, liveHeadMs: 9000, backgroundHeadMs: null };
  lane.beginTurn();
  lane.hearOf(2000);
  lane.learn(report);
  expect(lane).toMatchObject({ leaseMark: 7, liveMarkMs: 2000, backgroundMarkMs: 0 });
  lane.beginTurn();
  lane.learn(report);
  expect(lane.liveMarkMs).toBe(8900);
});

describe('slots', () => {
  const slot = (fields) => ({ endpointId: 'a', bytes: 1, takenAtMs: 0, slow: false, ...fields });

  it('frees the fast slot of a request that is unanswered after 250 ms', () => {
    const slots = new Slots(MIB);
    const [early, late] = [slot(), slot({ takenAtMs: 1 })];
    slots.take(early);
    slots.take(late);
    expect(slots.demoteOverdue(250)).toEqual([early]);
    expect(slots.inUse).toEqual({ fast: 1, slow: 1 });
    slots.release(early);
    slots.release(late);
    expect([slots.free, slots.byteRooms]).toEqual([new Slots(MIB).free, new Slots(MIB).byteRooms]);
  });

  it('leaves healthy lanes their room however many slow requests and large payloads hang', () => {
    const slots = new Slots(25 * MIB);
    const empty = { free: slots.free, rooms: slots.byteRooms };
    while (slots.byteRooms.large.slow >= 25 * MIB) slots.take(slot({ bytes: 25 * MIB, slow: true }));
    while (slots.free.slow + slots.free.reserved > 0) slots.take(slot({ bytes: 4096, slow: true }));

    expect(slots.free.fast).toBe(empty.free.fast);
    expect(slots.byteRooms.small.fast).toBe(empty.rooms.small.fast);
    expect(slots.byteRooms.large.fast).toBeGreaterThanOrEqual(25 * MIB);
  });
});
