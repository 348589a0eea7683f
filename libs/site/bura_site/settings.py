"""Where the site folder is."""

from pydantic import DirectoryPath, Field

from bura_serving.settings import Settings


class SiteSettings(Settings):
    site_dir: DirectoryPath | None = Field(
        None,
        description="A folder with your name, logo, pages and words. `bura site init` makes one.",
    )
