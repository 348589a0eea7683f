// Two seats take turns to add one to a number. Only the server runs the move.
module.exports = {
  name: "count",
  setup: () => ({ count: 0 }),
  moves: { add: { move: ({ G }) => void (G.count += 1), client: false } },
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
};
