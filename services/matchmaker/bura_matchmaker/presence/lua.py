"""The Lua that other features' scripts start with, as paths from any feature's folder."""

PRESENCE_LUA = ("../prelude", "../presence/presence")
BLOCKS_LUA = "../presence/blocks"
