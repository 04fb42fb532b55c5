Feature: Poison
  On each third round (turns 2, 5, 8 and so on) a character regains 1 HP, and then loses as many as the
  poison level. The level then drops by 1.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "20"

  Scenario: Poison weakens with each bite
    Given I set the character's poisoned to "3"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 20 |
      | 2    | 18 |
      | 4    | 18 |
      | 5    | 17 |
      | 8    | 17 |
      | 11   | 18 |

  Scenario: The last bite has words of its own
    Given I set the character's poisoned to "2"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "An involuntary tremor runs up and down your spine." on turn "2"
    And I see "You shiver as the poison runs its course." on turn "5"
    And I do not see "tremor" on turn "5"

  Scenario: Regeneration comes before the bite
    At full HP there is nothing to regain, so the whole bite shows.

    Given I set the character's max HP to "20"
    And I set the character's poisoned to "3"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "2" turns my HP has changed by "-3"

  Scenario: Naphtha's poison outlives the effect
    Given I give the character a naphtha effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "The Naphtha spell has worn off." on turn "1"
    And I have this timeline:
      | turn | HP |
      | 1    | 20 |
      | 2    | 17 |
      | 5    | 15 |
      | 8    | 14 |

  Scenario: The Poison effect takes its poison with it
    It has no tick of its own. It sets the level to 4, and clears it on turn 4.

    Given I give the character a poison effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 20 |
      | 2    | 17 |
      | 3    | 17 |
      | 4    | 17 |
      | 5    | 18 |

  Scenario: Poison that wears off on a third round does not bite
    Effects come before the third round.

    Given I give the character a poison effect of "4" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "2" turns I have a current HP of "21"

  Scenario: Contagion stops the regeneration, but not the poison
    Given I set the character's poisoned to "3"
    And I give the character a permanent contagion effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 2    | 17 |
      | 5    | 15 |
