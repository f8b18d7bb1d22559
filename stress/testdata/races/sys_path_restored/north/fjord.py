NAME = 'fjord'
