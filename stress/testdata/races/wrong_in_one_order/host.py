import config

config.OPTIONS['mode'] = 'fast'
