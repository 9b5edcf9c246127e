package store_test

func init() {
	globalTables = append(globalTables, "log_queue")
	unwalked["ListTenantsToLog"] = "finds the tenants that have matches to sign"
	unwalked["LockLogs"] = "touches no table"
	byQuery["QueueForLog"] = with{"": "spare"}
	byQuery["GetLogHashes"] = with{"Positions": []int64{1}}
	byQuery["AddLogKey"] = with{"KeyNumber": 2}
	byQuery["AddLogRow"] = with{"Position": 2, "Entrant": "new"}
	byQuery["AddSealedPart"] = with{"Entrant": "new"}
}
