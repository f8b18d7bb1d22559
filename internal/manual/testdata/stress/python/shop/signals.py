from shop.models import PRICES

ITEMS = sorted(PRICES)
