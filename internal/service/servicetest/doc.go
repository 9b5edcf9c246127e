// Package servicetest runs the real service inside a test: apis and workers on loopback, on a database of their own.
//
//	func TestMain(m *testing.M) { servicetest.Main(m) }
//
//	studio := servicetest.Start(t).Studio("acme")
//	commander := studio.Commander("ada")
//	agent, game := commander.Agent(), studio.Play(commander.Seat("red", "lead"))
//	agent.Begin()
//	agent.OK("game_act", servicetest.Add(3))
//
// Everything stops when the test ends. [Connect] also works against a service in other processes.
package servicetest
