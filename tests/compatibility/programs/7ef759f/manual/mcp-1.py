import asyncio
import os

from mcp import Client, StdioServerParameters


async def main():
    server = StdioServerParameters(command="peirce", args=["mcp"], env=dict(os.environ))
    async with Client(server) as peirce:

        async def call(tool, **arguments):
            return (await peirce.call_tool(tool, arguments)).structured_content

        task = await call("create_task", hypothesis="Statins reduce major cardiovascular events")
        await call("add_sources", task_id=task["task_id"], paths=["examples/statins"])
        status = await call("get_status", task_id=task["task_id"], wait=300)
        print(status["status"], status["verdict"])


asyncio.run(main())
