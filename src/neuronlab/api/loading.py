"""`load`"""

from ..storage.writing import PathLike
from .run import Run


def load(path: PathLike) -> Run:
    """Open a model that `save` wrote. It is JSON: opening it runs no code."""
    from ..storage.documents import MODEL_VERSION, read_document
    from ..storage.runs import run_from_document

    document = read_document(path, "model", MODEL_VERSION)
    return Run(**vars(run_from_document(document, str(path))))
