Feature: Logging on
  `mud-harness doctor` checks the profile. `mud-harness record features` fills in each "?".

  Scenario: A character enters the game
    # If the profile seeds characters, take the "#" off the next line.
    # Given I add player and character "Tester"
    Given the server is started
    When I log on as "Tester"
    And I enter the game
    Then after "0" turns I have a current HP of "?"
    And after "1" turns I have a current HP of "?"
