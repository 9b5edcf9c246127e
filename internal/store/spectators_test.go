package store_test

func init() {
	byQuery["GrantSpectator"] = with{"Spectator": "new", "Digest": []byte("new")}
	byQuery["PruneViewChunks"] = with{"Keep": 0}
	byQuery["GetLateResult"] = with{"Match": "spare"}
}
