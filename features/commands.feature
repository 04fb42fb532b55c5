Feature: Commands
  A free command is answered at once. Full-round commands wait in a queue, and each turn runs one.
  Characters start in the meadow, at 41, 33.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And the server is started
    When I log on as "Ann"
    And I enter the game

  Scenario: A step is taken at the next turn
    When I type "north"
    And I type "look"
    Then I see "at 41, 33."
    When I wait "1" turn
    And I type "look"
    Then I see "at 41, 32."

  Scenario: Full-round commands run one a turn, in order
    When I type "drink water"
    And I type "drink wine"
    Then I see "You drink a bottle of water." on turn "1"
    And I do not see "bottle of wine" on turn "1"
    And I see "You drink a bottle of wine." on turn "2"

  Scenario: An unknown command is refused
    When I type "xyzzy"
    Then I see "I don't understand your command."

  Scenario: Quitting leads to the conference room, and from there out
    When I type "quit"
    Then I see "You are in Conference Room A."
    And I see "You are the only player present."
    When I type "/quit"
    Then I am disconnected
