from bura_table.storage.packing import compressed, decompressed, entries_in, frames_of


def packed_and_unpacked(entries):
    return list(entries_in(decompressed(compressed(frames_of(entries)))))
