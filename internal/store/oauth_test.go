package store_test

func init() {
	// A client registers before it names any game.
	globalTables = append(globalTables, "oauth_clients")
	for _, query := range []string{"RegisterClient", "GetClient", "KeepClient", "PruneClients"} {
		unwalked[query] = "is about OAuth clients, which belong to no tenant"
	}
	byQuery["CreateAuthorization"] = with{"ID": "new"}
	byQuery["CreateAccessToken"] = with{"Digest": []byte("new")}
	byQuery["CreateRefreshToken"] = with{"Digest": []byte("new")}
}
