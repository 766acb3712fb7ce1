"""The local judge: one source against one hypothesis. Only `requests` is cheap to import."""
