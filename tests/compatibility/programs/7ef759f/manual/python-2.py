import asyncio

import peirce


async def main():
    async with peirce.connect() as client:
        run = await client.start_verify("Statins reduce major cardiovascular events")
        await client.add(run, "examples/statins/4s.md", wait=False)
        result = await client.wait(run)
        print(result.verdict.supports)


asyncio.run(main())
