"""A Jupyter Server extension, by which a saved notebook reopens on its stills. presave.json turns it on.

Jupyter prefers a saved widget to the still beside it, although the widget is gone with its kernel.
"""

from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
MARK = {"nnviz": {"live": True}}  # in the metadata of a live figure's output


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        for cell in (model.get("content") or {}).get("cells", []):
            for output in cell.get("outputs", []):
                if output.get("metadata", {}).get("nnviz") == MARK["nnviz"]:
                    output["data"].pop(VIEW, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)
