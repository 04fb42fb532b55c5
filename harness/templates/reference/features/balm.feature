Feature: Balm
  A balm heals half of what is left of it on each turn, twice over at login, and all the rest when it stops.
  Every character also regains 1 HP on turns 2, 5, 8 and so on.

  Scenario: Balm limited by duration
    Given I use the "minimal" database
    And I add player and character "TestBalm01"
    And I set the character's max HP to "30"
    And I set the character's current HP to "1"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "TestBalm01"
    And I enter the game
    And after "0" turns I have a current HP of "16"
    And after "1" turns I have a current HP of "18"
    And after "1" turns I have a current HP of "20"
    And after "1" turns I have a current HP of "22"
    And after "1" turns I have a current HP of "22"
    And after "1" turns I have a current HP of "23"
    And after "1" turns I have a current HP of "23"
    And after "1" turns I have a current HP of "23"
    And after "1" turns I have a current HP of "24"

  Scenario: Balm limited by amount
    Given I use the "minimal" database
    And I add player and character "TestBalm02"
    And I set the character's max HP to "30"
    And I set the character's current HP to "1"
    And I give the character a balm effect of "10" for "4" turns
    And the server is started
    When I log on as "TestBalm02"
    And I enter the game
    And after "0" turns I have a current HP of "8"
    And after "1" turns I have a current HP of "9"
    And after "1" turns I have a current HP of "11"
    And after "1" turns I have a current HP of "11"
    And after "1" turns I have a current HP of "12"
    And after "1" turns I have a current HP of "13"
