import asyncio
import json

import tools

order = json.loads('{"city": "Oslo", "days": 3}')


async def plan() -> str:
    forecast = await tools.weather(order["city"], days=order["days"])
    warmest = max(forecast["highs"])
    return json.dumps({"city": forecast["city"], "warmest": warmest})


asyncio.run(plan())
