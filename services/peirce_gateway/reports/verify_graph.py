"""The evidence graph as GraphML, and as node-link JSON."""

import io
import json

from peirce_contracts.results.verify import VerifyResult
from peirce_views.verify.graph import evidence_graph


def graphml(result: VerifyResult) -> str:
    import networkx as nx

    written = io.BytesIO()
    nx.write_graphml_xml(evidence_graph(result), written, named_key_ids=False)
    return written.getvalue().decode()


def node_link(result: VerifyResult) -> str:
    import networkx as nx

    data = nx.node_link_data(evidence_graph(result), edges="edges")
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
