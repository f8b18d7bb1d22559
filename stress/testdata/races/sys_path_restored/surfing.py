import plugins

REGION = plugins.load('south', 'beach').NAME
