import ledger

with ledger.journal, ledger.accounts:
    READY = True
