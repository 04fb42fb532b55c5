Feature: Balm
  On each 5-second round a balm heals half of what is left of it, and on its last round all the rest.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's max HP to "30"

  Scenario: A balm heals half of what is left, then the rest
    Given I set the character's current HP to "1"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "0" turns I have a current HP of "1"
    And after "1" turns I have a current HP of "11"
    And after "1" turns I have a current HP of "16"
    And after "1" turns I have a current HP of "21"
    And I see "The balm has worn off." on turn "3"
    And after "1" turns I have a current HP of "21"
    And my GMCP value "Char.Vitals.hp" is "21"

  Scenario: A balm stops at the maximum
    Given I set the character's current HP to "18"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 18 |
      | 1    | 28 |
      | 2    | 30 |
      | 3    | 30 |
    And the server logs "HP of Ann: balm +2"

  Scenario: The balm command heals 12 over two rounds, and does not stack
    Given I set the character's current HP to "5"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "balm"
    Then I see "You rub in the balm."
    And after "1" turns I have a current HP of "11"
    When I type "balm"
    Then I see "One balm at a time."
    And after "1" turns I have a current HP of "17"
    And my HP is unchanged for "2" turns
