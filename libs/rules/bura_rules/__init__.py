"""The game of Bura, its notation and its records. Pure: no I/O, no clock, no protobuf.

Where players' descriptions are silent or conflict, a comment starting "Ruling:" marks our choice.
"""
