-- Has wrk post an order to fastapi_shop.
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"customer": "Ada", "due": "2030-01-02", "lines": [{"sku": "AB-12", "count": 2, "price": 9.5}, {"sku": "CD-34", "count": 1, "price": 20}]}'
