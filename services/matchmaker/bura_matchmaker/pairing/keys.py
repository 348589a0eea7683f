from bura_matchmaker.keys import BOOKING_KEYS

PAIRING_KEYS = tuple(key for key in BOOKING_KEYS if ":tournament-" not in key)
