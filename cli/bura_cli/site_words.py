"""Having the coach say its lessons and reasons in a site folder's words."""

from pathlib import Path


def use_site_words(folder: Path | None) -> None:
    """Raises `BadSite`. The folder's other files are the gateway's to check."""
    if folder is None:
        return
    # Late, so that only a service with a site folder waits for them.
    from bura_site.faults import Faults
    from bura_site.files import files_in
    from bura_site.words import read_words, with_shipped
    from bura_words.text import use_words
    from bura_words.words import Words

    faults = Faults()
    own = read_words(files_in(folder, faults).words, faults)
    faults.raise_any()
    use_words(Words(with_shipped(own)))
