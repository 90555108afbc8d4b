"""Downloads an archive of tools into memory."""

import hashlib
import io
from collections.abc import Mapping

from reproducers.builds.model import Gap
from reproducers.model import Fault

CHUNK_BYTES = 4 << 20
MAX_BYTES = 2 << 30  # Wheels are about 100 MB, and a CI artifact holds a few.
TIMEOUT_SECONDS = 180


def download(url: str, sha256: str = "", headers: Mapping[str, str] | None = None) -> io.BytesIO:
    """requests drops `Authorization` when it is redirected to another host."""
    import requests

    name, content, hasher = url.rpartition("/")[2], io.BytesIO(), hashlib.sha256()
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code in (404, 410):
                raise Gap(f"{name} is no longer there")
            response.raise_for_status()
            for chunk in response.iter_content(CHUNK_BYTES):
                hasher.update(chunk)
                content.write(chunk)
                if content.tell() > MAX_BYTES:
                    raise Gap(f"{name} is larger than {MAX_BYTES >> 30} GB")
    except requests.RequestException as error:
        raise Fault(f"Could not download {name}: {error}") from None
    if sha256 and hasher.hexdigest() != sha256:
        raise Fault(f"{name} does not have the hash that its index gives.")
    return content
