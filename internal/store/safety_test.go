package store_test

func init() { byQuery["CreateSafetyCard"] = with{"NewCard": "new"} }
