"""logging: records that are formatted, and records below the level."""

import io
import logging

stream = io.StringIO()
handler = logging.StreamHandler(stream)
handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s:%(lineno)d %(message)s"))
logging.getLogger("shop").addHandler(handler)
logger = logging.getLogger("shop.orders")
logger.setLevel(logging.INFO)

for n in range(40_000):
    logger.info("order %d for %s", n, "someone", extra={"tenant": 7})
    for _ in range(10):
        logger.debug("not shown: %s", n)
print(len(stream.getvalue()))
