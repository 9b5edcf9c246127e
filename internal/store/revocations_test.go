package store_test

func init() {
	globalTables = append(globalTables, "revocation_followers", "revocations")
	for _, query := range []string{"PublishRevocation", "IsRevocationPending", "PollRevocations", "ConfirmRevocations", "RetireFollower"} {
		unwalked[query] = "is about apis, which serve every tenant"
	}
}
