from bura_matchmaker.keys import BOOKING_KEYS, TOURNAMENT_SCRIPT_KEYS

TOURNAMENT_KEYS = tuple(key for key in BOOKING_KEYS if ":tournament-" in key)
ALL_KEYS = TOURNAMENT_SCRIPT_KEYS
