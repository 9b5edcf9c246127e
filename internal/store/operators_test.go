package store_test

func init() {
	byName["OperatorRole"] = "admin"
	byQuery["CreateOperator"] = with{"Operator": "new", "Name": "new"}
	byQuery["CreateOperatorSession"] = with{"Digest": []byte("new")}
	byQuery["CreateAuditEntry"] = with{"Entry": "new"}
}
