"""bura download"""

from bura_cli.files.download_output import DownloadArgument, save_download
from bura_cli.session.own_account import own_account_command
from bura_client import Client


@own_account_command
async def command(client: Client, file: DownloadArgument) -> None:
    """Your account, ratings, finished matches with their records, and the reports that you made."""
    await save_download(file, client.download_data)
