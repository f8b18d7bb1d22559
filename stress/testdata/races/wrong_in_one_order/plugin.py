import config

MODE = config.OPTIONS['mode']
