"""`load`"""

from typing import Any

from ..storage.writing import PathLike
from .run import Run


def load(path: PathLike) -> Any:
    """Open the `Run`, the gates or the filter that `save` wrote. It is JSON, and runs no code."""
    from ..storage.documents import MODEL_VERSION, read_document

    return model_from(read_document(path, "model", MODEL_VERSION), str(path))


def model_from(document: dict[str, Any], name: str) -> Any:
    if document.get("kind") == "gates":
        from ..storage.circuits import circuit_from_document
        from .circuits import Circuit

        return Circuit(*circuit_from_document(document, name))
    if document.get("kind") == "filter":
        from ..storage.signals import filter_from_document
        from .filtering import LMSFilter

        return filter_from_document(document, name, LMSFilter)
    from ..storage.runs import run_from_document

    return Run(**vars(run_from_document(document, name)))
