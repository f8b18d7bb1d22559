NAME = 'beach'
