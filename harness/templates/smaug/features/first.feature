Feature: Healing

  Scenario: A wounded character heals on a tick
    Given I add player and character "Tester"
    And I set the character's max HP to "200"
    And I set the character's current HP to "10"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    Then I have a current HP of "10"
    And after "1" tick I have a current HP of at least "11"
