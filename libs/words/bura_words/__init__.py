"""Every text that players read, in JSON catalogues of ICU messages, a folder for each language."""
