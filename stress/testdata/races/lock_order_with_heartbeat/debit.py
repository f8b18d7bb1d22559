import ledger

with ledger.accounts, ledger.journal:
    READY = True
