"""How much Peirce reads. Each limit is above what a library or an export holds."""

import math

MAX_FILE_BYTES = 200 * 2**20
MAX_RECORDS = 100_000
MAX_EXPANDED_BYTES = 500 * 2**20
MAX_PDF_PAGES = 5_000
MAX_WORKER_BYTES = 6 * 2**30


def too_large(size: int) -> str | None:
    """Why a file of this size is refused. Ask before loading it."""
    if size <= MAX_FILE_BYTES:
        return None
    return (
        f"the file is {math.ceil(size / 2**20):,} MB, "
        f"and the limit is {MAX_FILE_BYTES // 2**20} MB; split it"
    )


def too_many(count: int) -> str | None:
    """Why this number of records is refused."""
    if count <= MAX_RECORDS:
        return None
    return f"there are more than {MAX_RECORDS:,} records, the limit for one run; split them"
