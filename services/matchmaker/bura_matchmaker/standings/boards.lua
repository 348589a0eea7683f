-- The prelude of the standings' scripts, for one variant.
local standings, opponents = KEYS[1], KEYS[2]
local boards = { [0] = KEYS[3], [1] = KEYS[4], [2] = KEYS[5] } -- By bura.v1.Board: everyone, people, bots.
