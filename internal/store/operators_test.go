package store_test

func init() {
	studioTables = append(studioTables, "operators", "operator_sessions", "audit_entries")
	byName["OperatorRole"] = "admin"
	byQuery["CreateOperator"] = with{"Operator": "new", "Name": "new"}
	byQuery["CreateOperatorSession"] = with{"Digest": []byte("new")}
	byQuery["CreateOperatorToken"] = with{"Token": "new", "Digest": []byte("new")}
	byQuery["PruneOperatorSessions"] = with{"Keep": 0}
	byQuery["CreateAuditEntry"] = with{"Entry": "new"}
}
