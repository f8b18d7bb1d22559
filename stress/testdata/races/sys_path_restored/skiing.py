import plugins

REGION = plugins.load('north', 'fjord').NAME
