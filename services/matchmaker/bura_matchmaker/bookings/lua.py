"""The Lua that other features' scripts start with, as paths from any feature's folder."""

from bura_matchmaker.presence.lua import BLOCKS_LUA, PRESENCE_LUA

BOOKINGS_LUA = (*PRESENCE_LUA, "../bookings/bookings")
"""To read or release a booking."""
CAPACITY_LUA = (*BOOKINGS_LUA, "../bookings/capacity")
"""Also to ask whether there is room for another."""
SEATING_LUA = (*CAPACITY_LUA, BLOCKS_LUA, "../bookings/seating")
"""Also to make one."""
