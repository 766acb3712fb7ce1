"""What every tool call passes: its arguments, its caller's rights, and its errors."""

from collections.abc import Sequence
from typing import Any, cast

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool

from peirce import Client, Upload
from peirce_contracts.errors import PeirceError, UsageError
from peirce_gateway.http.tokens import Caller, Right
from peirce_gateway.inline import InlineFile

Call = Context[Any, Any]
PATH_ARGUMENTS = ("paths", "theses_path", "decisions_path")
NO_PATHS = "Over HTTP no tool reads the server's files. Send their contents in `files`."


class Server(MCPServer[Any]):
    """A `remote` server's callers are on other machines, and may not name its files."""

    def __init__(self, client: Client, remote: bool, **options: Any) -> None:
        super().__init__(**options)
        self.client = client
        self.remote = remote

    async def list_tools(self) -> list[Tool]:
        hidden = PATH_ARGUMENTS if self.remote else ()
        tools = []
        for tool in await super().list_tools():
            known = {n: s for n, s in tool.input_schema["properties"].items() if n not in hidden}
            schema = {**tool.input_schema, "properties": known, "additionalProperties": False}
            tools.append(tool.model_copy(update={"input_schema": schema}))
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Call | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK would ignore an unknown argument, and hide the message of any error of ours."""
        for tool in await self.list_tools():
            if tool.name == name:
                _refuse_unknown(name, arguments, list(tool.input_schema["properties"]))
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            if isinstance(error.__cause__, PeirceError):
                raise ToolError(str(error.__cause__)) from None
            raise


def _refuse_unknown(tool: str, arguments: dict[str, Any], known: Sequence[str]) -> None:
    for name in arguments:
        if name in known:
            continue
        if tool == "create_task" and name == "query":
            raise ToolError(
                "create_task takes no `query`. Give `hypothesis`: a statement that evidence could "
                "support or refute. Search strings go to queue_searches."
            )
        hint = NO_PATHS if name in PATH_ARGUMENTS else ""
        raise ToolError(f"{tool} takes no `{name}`. It takes: {', '.join(known)}. {hint}".strip())


def client_for(call: Call, *rights: Right) -> Client:
    server = cast(Server, call.mcp_server)
    if not server.remote:
        return server.client
    request: Any = call.request_context.request
    caller: Caller = request.state.caller
    if refusal := caller.refusal(*rights):
        raise ToolError(refusal)
    return server.client.acting_as(caller.name) if caller.name else server.client


def sources_from(
    call: Call, paths: Sequence[str] | None, files: Sequence[InlineFile] | None
) -> list[str | Upload]:
    if paths and cast(Server, call.mcp_server).remote:
        raise UsageError(NO_PATHS)
    return [*(paths or ()), *(file.upload() for file in files or ())]
