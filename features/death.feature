Feature: Death
  A character dies when damage takes their HP to 0.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "5"

  Scenario: Damage that takes the last HP kills
    Given I give the character a venom effect of "5" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You have been slain!" on turn "1"
    And I have this timeline:
      | turn | HP | stamina |
      | 0    | 5  | 10      |
      | 1    | 0  | 0       |

  Scenario: One HP is enough to live
    Given I give the character a venom effect of "4" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "1" turn I have a current HP of "1"
    And I never see "You have been slain!"

  Scenario: HP does not go below 0, and the cause is named
    Given I set the character's poisoned to "50"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "2" turns I have a current HP of "0"
    And I see "You have died from poison." on turn "2"

  Scenario: A character who is loaded with 0 HP is alive
    Given I set the character's current HP to "0"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 0  |
      | 2    | 1  |
    And I never see the pattern "slain|dead"

  Scenario: The dead do not regenerate
    Given I give the character a venom effect of "5" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "1" turn I have a current HP of "0"
    And my HP is unchanged for "4" turns

  Scenario: The dead cannot act
    Given I give the character a venom effect of "5" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I type "say help"
    Then I see "You are dead, you can either wait to be resurrected or rest."
    And I do not see "You say"

  Scenario: Resting brings the dead back, weakened for a minute
    A minute is twelve turns, and the turn of the resurrection is the first.

    Given I give the character a venom effect of "5" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "2" turns
    And I type "rest"
    Then I see "You've gained the attention of a passing Ghod!" on turn "3"
    And I have this timeline:
      | turn | HP | stamina |
      | 2    | 0  | 0       |
      | 3    | 1  | 1       |
      | 5    | 2  | 1       |
    And I see "The Withering spell has worn off." on turn "14"
    And I see "The Drudgery spell has worn off." on turn "14"
    And I never see "The The"

  Scenario: A balm in an earlier slot saves a life
    Login heals 4 and 2. On turn 1 the balm adds 1, and then the acid takes 11.

    Given I give the character these effects:
      | effect | amount | turns |
      | balm   | 8      | 3     |
      | acid   | 10     | 2     |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 11 |
      | 1    | 1  |
      | 2    | 2  |
      | 3    | 3  |

  Scenario: A balm in a later slot comes too late, and has no catch-up
    Given I give the character these effects:
      | effect | amount | turns |
      | acid   | 10     | 2     |
      | balm   | 8      | 3     |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 11 |
      | 1    | 0  |
      | 3    | 0  |

  Scenario: Logging off is no way out of death
    Given I give the character a venom effect of "5" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I log off
    And I log on
    And I enter the game
    And I type "look"
    Then I see "You are dead"
    And after "2" turns I have a current HP of "0"
