package store_test

func init() {
	byQuery["CreateOwnerSession"] = with{"Digest": []byte("new")}
}
