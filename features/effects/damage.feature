Feature: Effects that hurt
  They tick on every turn but their last. The third round gives 1 HP back on turns 2, 5, 8 and so on.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "20"

  Scenario: Acid burns for its amount plus 1, and then halves
    That is 5, 3 and 2.

    Given I give the character an acid effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 20 |
      | 1    | 15 |
      | 2    | 13 |
      | 3    | 11 |
      | 4    | 11 |
    And I see "You have been hit by acid splash!" on turn "3"
    And I do not see "acid splash" on turn "4"

  Scenario: Permanent acid goes on burning for 1
    Given I give the character a permanent acid effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 18 |
      | 2    | 18 |
      | 3    | 17 |
      | 4    | 16 |
      | 5    | 16 |

  Scenario: Acid of one turn never burns
    Given I give the character an acid effect of "9" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "1" turn I have a current HP of "20"
    And I see "The Acid spell has worn off." on turn "1"

  Scenario: Venom bites for its amount, which then drops by 1
    That is 4, 3 and 2.

    Given I give the character a venom effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 20 |
      | 1    | 16 |
      | 2    | 14 |
      | 3    | 12 |
      | 4    | 12 |

  Scenario: Venom ends early when it is spent
    Given I give the character a venom effect of "2" for "9" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 18 |
      | 2    | 18 |
      | 3    | 18 |
    And I see "The Venom spell has worn off." on turn "2"
